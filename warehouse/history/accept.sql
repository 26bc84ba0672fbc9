-- Merges a snapshot (new_*, reread, gone, failed and the one row of this_run) into a history (old_*).
-- A record type that has no rule here is replaced by the snapshot's rows.

CREATE MACRO run_time() AS (SELECT seen_at FROM this_run);
CREATE MACRO is_authoritative() AS (SELECT authoritative FROM this_run);
CREATE MACRO has_failed(a, b) AS coalesce(a IN (FROM failed) OR b IN (FROM failed), false);
CREATE MACRO is_gone(a, b) AS coalesce(a IN (FROM gone) OR b IN (FROM gone), false);
CREATE MACRO has_left(a, b) AS is_gone(a, b) OR ((SELECT complete FROM this_run) AND NOT has_failed(a, b));
CREATE MACRO tracked(g) AS
    (g.category, g.name, g.brand, g.colour, g.description, g.price, g.currency, g.in_stock);

CREATE TABLE stock AS
SELECT garment AS key, coalesce(list_sort(list(DISTINCT size) FILTER (in_stock)), []) AS sizes_in_stock
FROM new_sizes WHERE in_stock IS NOT NULL GROUP BY garment;

-- Corrects the past first: what today's parser reads from a page was true when that page was first seen.
CREATE TABLE parsed AS
SELECT * EXCLUDE (valid_from, last_seen, offered, retracted, sizes_in_stock)
FROM (FROM new_garments UNION ALL (FROM reread ANTI JOIN new_garments USING (key, content_hash)));

-- A page's hash covers its sizes. The hash of a row in a file does not, so new stock there is a change.
CREATE TABLE corrected AS
SELECT parsed.*, valid_from, last_seen, offered, false AS retracted,
    if(is_authoritative() OR current.key IS NULL, old_garments.sizes_in_stock, current.sizes_in_stock) AS sizes_in_stock
FROM old_garments JOIN parsed USING (key, content_hash)
LEFT JOIN (SELECT key, content_hash, stock.sizes_in_stock FROM new_garments JOIN stock USING (key)) AS current
    USING (key, content_hash)
UNION ALL BY NAME
SELECT old.* REPLACE (
    retracted OR (
        EXISTS (FROM parsed WHERE parsed.content_hash = old.content_hash)
        AND NOT EXISTS (FROM parsed WHERE parsed.key = old.key)
        AND NOT has_failed(old.key, old.page)
    ) AS retracted
)
FROM old_garments AS old ANTI JOIN parsed USING (key, content_hash)
UNION ALL BY NAME
SELECT DISTINCT ON (key, valid_from) found.*, valid_from, last_seen, offered, false AS retracted
FROM (FROM parsed ANTI JOIN old_garments USING (key)) AS found
JOIN (
    SELECT content_hash, valid_from, max(last_seen) AS last_seen, bool_or(offered) AS offered
    FROM old_garments GROUP BY ALL
) USING (content_hash);

-- An offline run replaces the crawl that it reads again, so it is compared with the one before.
CREATE TABLE latest AS
FROM corrected WHERE valid_from < run_time()
QUALIFY row_number() OVER (PARTITION BY key ORDER BY valid_from DESC) = 1;

CREATE TABLE compared AS
SELECT new.* REPLACE (run_time() AS last_seen, true AS offered, false AS retracted,
    stock.sizes_in_stock AS sizes_in_stock,
    CASE WHEN change IS NULL AND new.content_hash IS NOT DISTINCT FROM latest.content_hash
        THEN latest.valid_from ELSE run_time() END AS valid_from), change
FROM new_garments AS new LEFT JOIN latest USING (key) LEFT JOIN stock USING (key), LATERAL (
    SELECT CASE
        WHEN latest.key IS NULL THEN 'new'
        WHEN NOT latest.offered OR latest.retracted OR tracked(new) IS DISTINCT FROM tracked(latest)
            OR stock.sizes_in_stock <> latest.sizes_in_stock THEN 'changed'
    END AS change
)
UNION ALL BY NAME
SELECT missing.* REPLACE (run_time() AS valid_from, false AS offered), 'gone' AS change
FROM (FROM latest ANTI JOIN new_garments USING (key)) AS missing
WHERE offered AND NOT retracted AND has_left(key, page);

CREATE TABLE garments AS
SELECT * EXCLUDE (change) FROM compared
UNION ALL BY NAME
(FROM corrected ANTI JOIN compared USING (key, valid_from)
 WHERE valid_from < run_time() OR key NOT IN (SELECT key FROM new_garments));

-- A garment that was not read this time keeps everything that it had.
CREATE TABLE unread AS
SELECT DISTINCT key AS garment FROM garments ANTI JOIN new_garments USING (key) WHERE NOT retracted;

CREATE TABLE sizes AS
FROM new_sizes
UNION ALL
(SELECT * REPLACE (NULL AS "row") FROM old_sizes SEMI JOIN unread USING (garment) ANTI JOIN new_sizes USING (garment));

-- A model who leaves a page still wore the garment, unless that very page now reads without her.
CREATE TABLE wears AS
SELECT new.* REPLACE (
    shown.content_hash AS content_hash, coalesce(old.first_seen, run_time()) AS first_seen, run_time() AS last_seen
)
FROM new_wears AS new
LEFT JOIN old_wears AS old USING (person, garment)
LEFT JOIN new_garments AS shown ON shown.key = new.garment
UNION ALL
SELECT old.* REPLACE (NULL AS "row") FROM old_wears AS old
ANTI JOIN new_wears USING (person, garment)
LEFT JOIN new_garments AS shown ON shown.key = old.garment
WHERE old.garment IN (FROM unread) OR (
    shown.key IS NOT NULL AND NOT is_authoritative() AND coalesce(shown.content_hash <> old.content_hash, true)
);

CREATE TABLE photos AS
FROM new_photos
UNION ALL
SELECT old.* FROM old_photos AS old
ANTI JOIN new_photos AS new ON new.origin = old.origin
    AND new.garment IS NOT DISTINCT FROM old.garment AND new.person IS NOT DISTINCT FROM old.person
WHERE CASE
    WHEN old.garment IS NULL THEN NOT has_left(old.origin, old.person)
    WHEN is_authoritative() AND old.person IN (SELECT key FROM old_people EXCEPT SELECT key FROM new_people) THEN false
    ELSE old.garment IN (FROM unread) OR has_failed(old.origin, NULL)
END;

-- Whoever buys is a person of this source, whether or not it describes her.
CREATE TABLE listed_people AS
FROM new_people
UNION ALL BY NAME
SELECT DISTINCT person AS key FROM new_purchases ANTI JOIN new_people ON key = person
WHERE NOT regexp_full_match(person, 'b_[0-9a-f]{16}');

-- In a source with purchases, everybody is a customer except a model who bought nothing.
CREATE TABLE people AS
SELECT * REPLACE (
    true AS listed,
    key IN (SELECT person FROM new_purchases) OR (
        EXISTS (FROM new_purchases)
        AND key NOT IN (SELECT person FROM new_wears UNION SELECT person FROM new_photos WHERE person IS NOT NULL)
    ) AS is_customer
)
FROM listed_people
UNION ALL
SELECT old.* REPLACE (listed AND NOT has_left(old.key, NULL) AS listed, coalesce(is_customer, false) AS is_customer)
FROM old_people AS old ANTI JOIN listed_people USING (key);

CREATE TABLE changes AS
SELECT
    count(*) FILTER (change = 'new') AS new,
    count(*) FILTER (change = 'changed') AS changed,
    count(*) FILTER (change = 'gone') AS gone,
    (
        SELECT count(*) FROM (FROM garments QUALIFY row_number() OVER (PARTITION BY key ORDER BY valid_from DESC) = 1)
        SEMI JOIN unread ON garment = key WHERE offered AND NOT retracted
    ) AS unread
FROM compared;
