-- The webhook retries, so keep only each order's latest event.
CREATE OR REPLACE TABLE staging.order_events
CLUSTER BY order_id AS
SELECT order_id, customer_id, ordered_at, status, lines
FROM `acme-shop.raw.order_events_*`
WHERE _TABLE_SUFFIX >= FORMAT_DATE('%Y%m%d', CURRENT_DATE() - 3)
QUALIFY ROW_NUMBER() OVER (PARTITION BY order_id ORDER BY received_at DESC) = 1;
