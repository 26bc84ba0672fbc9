-- Garments and their history, derived afresh from the stored versions (all_*).

CREATE MACRO hashed(prefix, source, key) AS prefix || '_' || left(sha256(source || '/' || key), 16);

CREATE VIEW sources AS FROM all_sources;
CREATE TABLE versions AS
SELECT hashed('g', source, key) AS garment_id, *, offered AND NOT retracted AS active FROM all_garments;

CREATE TABLE garments AS
SELECT
    garment_id, source, key AS source_key,
    hashed('s', source, coalesce(style, key)) AS product_id, product_id AS style_id,  -- styles.sql merges products
    category, name, brand, colour, description, price, currency, url, in_stock, audience,
    min(valid_from) OVER garment AS first_seen, max(versions.last_seen) OVER garment AS last_seen,
    active AND configured AS active
FROM versions JOIN sources USING (source)
WINDOW garment AS (PARTITION BY garment_id)
QUALIFY valid_from = max(valid_from) OVER garment;

CREATE TABLE garment_history AS
WITH states AS (
    SELECT garment_id, valid_from, category, name, brand, colour, description, price, currency, in_stock, active,
        sizes_in_stock
    FROM versions
), differences AS (
    SELECT *, [UNPACK(if(COLUMNS(*) IS DISTINCT FROM lag(COLUMNS(*)) OVER in_time, alias(COLUMNS(*)), NULL))] AS differs
    FROM states WINDOW in_time AS (PARTITION BY garment_id ORDER BY valid_from)
), compared AS (
    -- `changed` lists the columns that differ from the version before. Stock that was not known has not changed.
    SELECT *, row_number() OVER in_time = 1 AS is_first,
        list_filter(differs, lambda field: field NOT IN ('valid_from', 'sizes_in_stock'))
        || if(sizes_in_stock <> lag(sizes_in_stock) OVER in_time, ['sizes_in_stock'], []) AS changed
    FROM differences WINDOW in_time AS (PARTITION BY garment_id ORDER BY valid_from)
), periods AS (
    SELECT *, count_if(is_first OR len(changed) > 0) OVER (PARTITION BY garment_id ORDER BY valid_from) AS period
    FROM compared
), first_of_period AS (
    SELECT * REPLACE (
        if(is_first, [], changed) AS changed,
        arg_max(sizes_in_stock, valid_from) OVER (PARTITION BY garment_id, period) AS sizes_in_stock
    )
    FROM periods QUALIFY is_first OR len(periods.changed) > 0
)
SELECT *, lead(valid_from) OVER (PARTITION BY garment_id ORDER BY valid_from) AS valid_to FROM first_of_period;
