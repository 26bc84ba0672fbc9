-- Garments and their history, derived afresh from the stored versions (all_*).

CREATE MACRO hashed(prefix, source, key) AS prefix || '_' || left(sha256(source || '/' || key), 16);

CREATE VIEW sources AS FROM all_sources;
CREATE TABLE versions AS
SELECT hashed('g', source, key) AS garment_id, *, offered AND NOT retracted AS active FROM all_garments;

CREATE TABLE garments AS
SELECT
    garment_id, source, key AS source_key, hashed('s', source, coalesce(style, key)) AS style_id,
    category, name, brand, colour, description, price, currency, url, in_stock,
    min(valid_from) OVER garment AS first_seen, max(versions.last_seen) OVER garment AS last_seen,
    active AND configured AS active
FROM versions JOIN sources USING (source)
WINDOW garment AS (PARTITION BY garment_id)
QUALIFY valid_from = max(valid_from) OVER garment;

CREATE TABLE garment_history AS
WITH compared AS (
    SELECT
        garment_id, valid_from, category, name, brand, colour, description, price, currency, in_stock, active,
        row_number() OVER in_time = 1 AS is_first,
        list_filter([
            if(category IS DISTINCT FROM lag(category) OVER in_time, 'category', NULL),
            if(name IS DISTINCT FROM lag(name) OVER in_time, 'name', NULL),
            if(brand IS DISTINCT FROM lag(brand) OVER in_time, 'brand', NULL),
            if(colour IS DISTINCT FROM lag(colour) OVER in_time, 'colour', NULL),
            if(description IS DISTINCT FROM lag(description) OVER in_time, 'description', NULL),
            if(price IS DISTINCT FROM lag(price) OVER in_time, 'price', NULL),
            if(currency IS DISTINCT FROM lag(currency) OVER in_time, 'currency', NULL),
            if(in_stock IS DISTINCT FROM lag(in_stock) OVER in_time, 'in_stock', NULL),
            if(active IS DISTINCT FROM lag(active) OVER in_time, 'active', NULL)
        ], lambda field: field IS NOT NULL) AS changed
    FROM versions
    WINDOW in_time AS (PARTITION BY garment_id ORDER BY valid_from)
)
SELECT
    * EXCLUDE (is_first) REPLACE (if(is_first, [], changed) AS changed),
    lead(valid_from) OVER (PARTITION BY garment_id ORDER BY valid_from) AS valid_to
FROM compared
WHERE is_first OR len(changed) > 0;
