CREATE OR REPLACE VIEW staging.customers (customer_id, email, country) AS
SELECT id, LOWER(TRIM(mail)), address.country_code
FROM `acme-shop.raw.customers`
WHERE NOT REGEXP_CONTAINS(mail, r'@example\.(com|org)$');  # test accounts
