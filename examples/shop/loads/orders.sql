-- Stop here rather than merge a bad batch.
SELECT IF(COUNTIF(order_id IS NULL) = 0, 'ok', ERROR('an event has no order_id'))
FROM staging.order_events;

MERGE core.orders AS o
USING staging.order_events AS e
ON o.order_id = e.order_id
WHEN MATCHED AND e.status IS DISTINCT FROM o.status THEN UPDATE SET status = e.status
WHEN NOT MATCHED THEN INSERT ROW;
