CREATE OR REPLACE TABLE staging.products AS
SELECT sku, title, category, tax_rate
FROM raw.products
WHERE retired_at IS NULL;

UPDATE staging.products SET category = 'other' WHERE category IS NULL;
