DECLARE quiet_since TIMESTAMP DEFAULT TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 90 DAY);

CREATE TEMP TABLE quiet AS
SELECT customer_id, email FROM mart.customer_value WHERE last_order < quiet_since;

BEGIN TRANSACTION;
DELETE FROM crm.win_back WHERE TRUE;
INSERT INTO crm.win_back (customer_id, email) SELECT customer_id, email FROM quiet;
COMMIT TRANSACTION;

CALL util.log_run('win_back');
