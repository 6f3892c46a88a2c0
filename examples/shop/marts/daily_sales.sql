CREATE OR REPLACE TABLE mart.daily_sales
PARTITION BY day
CLUSTER BY category
OPTIONS(description = 'Net sales by day and category', labels = [('team', 'finance')])
AS
SELECT
  DATE(o.ordered_at) AS day,
  p.category,
  SUM(util.net_amount(line.quantity * line.cents, p.tax_rate)) AS net_sales
FROM core.orders AS o, o.lines AS line
JOIN staging.products AS p USING (sku)
WHERE o.status != 'cancelled'
GROUP BY day, category;

GRANT `roles/bigquery.dataViewer` ON TABLE mart.daily_sales TO 'group:finance@example.com';
