CREATE TABLE IF NOT EXISTS core.orders (
  order_id STRING NOT NULL,
  customer_id STRING,
  ordered_at TIMESTAMP,
  status STRING,
  lines ARRAY<STRUCT<sku STRING, quantity INT64, cents INT64>>
)
PARTITION BY DATE(ordered_at);

CREATE TABLE IF NOT EXISTS ops.run_log (step STRING, finished_at TIMESTAMP);
