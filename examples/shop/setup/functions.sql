-- Prices arrive in cents, with tax included.
CREATE OR REPLACE FUNCTION util.net_amount(cents INT64, tax_rate NUMERIC) AS (
  ROUND(cents / 100 / (1 + tax_rate), 2)
);

CREATE OR REPLACE PROCEDURE util.log_run(step STRING)
BEGIN
  INSERT INTO ops.run_log (step, finished_at) VALUES (step, CURRENT_TIMESTAMP());
END;
