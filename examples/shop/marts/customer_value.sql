CREATE OR REPLACE VIEW mart.customer_value AS
FROM core.orders
|> WHERE status != 'cancelled'
|> AGGREGATE COUNT(*) AS orders, MAX(ordered_at) AS last_order GROUP BY customer_id
|> JOIN staging.customers USING (customer_id);

CREATE MATERIALIZED VIEW IF NOT EXISTS mart.orders_by_status AS
SELECT status, COUNT(*) AS orders FROM core.orders GROUP BY status;
