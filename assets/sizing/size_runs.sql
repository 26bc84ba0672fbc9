-- Makes `runs`, the sizes of each garment for each band of heights, and `evidence`, which ties each size that
-- was taken to its row of `runs`.

CREATE TABLE known AS
WITH mentioned AS (
    SELECT *, true AS is_listed, 0 AS times_taken FROM listed
    UNION ALL BY NAME
    SELECT colourway.garment_id, size, false AS is_listed, count(*) AS times_taken
    FROM taken JOIN garments USING (garment_id) JOIN garments AS colourway USING (style_id, source)
    GROUP BY ALL
)
SELECT mentioned.* REPLACE (coalesce(mentioned.length, labels.length, 'regular') AS length),
    name, labels.kind, labels.rank, scale, people AS code_wearers,
    coalesce(labels.low, position - $half_span) AS low, coalesce(labels.high, position + $half_span) AS high,
    list_avg([bust_high, waist_high, hips_high]) AS chart_cm
FROM mentioned
JOIN systems USING (garment_id)
JOIN labels ON labels.size = mentioned.size AND labels.size_system IS NOT DISTINCT FROM systems.size_system
LEFT JOIN own_codes USING (scale, kind, rank);

-- A garment's list is its whole range, unless it is a chart of one size: that is a sample's.
CREATE TABLE ranges AS
SELECT garment_id,
    count(DISTINCT name) FILTER (is_listed) > 1
        OR coalesce(bool_or(is_listed AND (NOT is_chart_only OR kind = 'one size')), false) AS is_whole,
    first(kind ORDER BY is_listed DESC, low IS NULL, times_taken DESC, kind) AS main_kind,
    any_value(chart_basis) AS basis
FROM known
GROUP BY garment_id;

-- `is_sold` is false for a size that somebody took but that the garment does not come in. It still teaches.
CREATE TABLE sizes AS
SELECT * EXCLUDE (bust_low, waist_low, hips_low, bust_high, waist_high, hips_high, chart_cm),
    is_listed OR (NOT is_whole AND kind = main_kind) AS is_sold,
    -- A length with no chart of its own has that of the same size in another length.
    coalesce(COLUMNS('^(bust|waist|hips)_(low|high)$|^chart_cm$'), max(COLUMNS('^(bust|waist|hips)_(low|high)$|^chart_cm$')) OVER same_size)
FROM known JOIN ranges USING (garment_id)
WINDOW same_size AS (PARTITION BY garment_id, name)
QUALIFY (is_listed OR NOT bool_or(is_listed) OVER same_size) AND row_number() OVER (
    PARTITION BY garment_id, name, length ORDER BY is_listed DESC, in_stock DESC NULLS LAST, strlen(size), size
) = 1;

-- Two labels of a garment are one size if they lie together on the chart, like 10 and S/10. So is a rare own code
-- beside a common one, which is most often another length of it.
CREATE TABLE merged AS
WITH uncharted AS (FROM sizes WHERE is_sold AND (NOT is_whole OR code_wearers > 0))
SELECT minor.garment_id, minor.name, arg_min(main.name, (-main.code_wearers, NOT main.is_listed, main.name)) AS main_name
FROM uncharted AS minor JOIN uncharted AS main USING (garment_id)
WHERE minor.basis IS DISTINCT FROM 'body' AND CASE
    WHEN minor.code_wearers IS NULL THEN
        abs(main.low + main.high - minor.low - minor.high) < 1
        AND (NOT main.is_listed, main.name) < (NOT minor.is_listed, minor.name)
    ELSE abs(main.low - minor.low) < $same_size AND main.code_wearers > 3 * minor.code_wearers + 30
END
GROUP BY ALL;

CREATE TABLE runs AS
WITH kept AS (FROM sizes ANTI JOIN merged USING (garment_id, name)),
placed AS (
    SELECT *,
        is_whole AND bool_and(low IS NOT NULL OR chart_cm IS NOT NULL) FILTER (is_sold) OVER garment AS has_every_size,
        count(DISTINCT length) FILTER (is_sold) OVER garment > 1 AS has_lengths,
        bool_and(chart_cm IS NOT NULL) FILTER (is_sold) OVER garment AS is_all_charted,
        bool_and(low IS NOT NULL) FILTER (is_sold) OVER garment AS is_all_placed
    FROM kept
    WINDOW garment AS (PARTITION BY garment_id)
),
bands (band, band_length, height_from, height_to) AS (
    VALUES (0, 'regular', 0, 1000), (1, 'petite', 0, $petite_below), (2, 'regular', $petite_below, $tall_from),
        (3, 'tall', $tall_from, 1000)
),
-- In each band, every size comes in the length nearest to that band's.
banded AS (
    SELECT placed.*, height_from, height_to, if(is_sold, band::VARCHAR, 'unsold ' || name) AS band
    FROM placed JOIN bands ON (band > 0) = (is_sold AND has_lengths)
    WHERE if(is_all_placed OR NOT is_sold OR basis IS NULL, low, chart_cm) IS NOT NULL
    QUALIFY row_number() OVER (
        PARTITION BY garment_id, bands.band, name ORDER BY length <> band_length, length <> 'regular', length
    ) = 1
),
ordered AS (
    SELECT *, if(is_all_placed AND NOT (basis IS NOT DISTINCT FROM 'body' AND is_all_charted), low + high, coalesce(chart_cm, low)) AS sort_key,
        low - lag(low) OVER (PARTITION BY garment_id, band ORDER BY low) AS step
    FROM banded
)
SELECT
    row_number() OVER (ORDER BY garment_id, band, sort_key, rank, name) - 1 AS row,
    dense_rank() OVER (ORDER BY garment_id, band) - 1 AS run,
    garment_id, source, category, brand, style_id, ease_cm, stretch, loose, name, size, sku, length, height_from, height_to,
    is_sold, is_on_offer AND in_stock IS NOT FALSE AS in_stock, kind = 'one size' AS is_one_size,
    if(is_sold, main_kind, kind) AS kind, if(starts_with(if(is_sold, main_kind, kind), 'own'), scale, '') AS own_scale,
    if(is_sold, basis, NULL) AS basis,
    is_sold AND coalesce(has_every_size, false) AND (is_all_placed OR is_all_charted OR basis IS NULL)
        AND NOT (kind = 'one size' AND basis IS NULL) AS is_complete,
    -- Three or more sizes at even steps, such as 8, 12 and 16, are a whole grading with none missing.
    is_sold AND is_whole AND (
        NOT is_all_placed AND basis IS NOT NULL OR starts_with(main_kind, 'own')
        OR count(*) OVER one_run > 2 AND max(step) OVER one_run = min(step) OVER one_run
    ) AS is_unbroken,
    coalesce(runs_small, 0) AS runs_small, (sum(times_taken) OVER one_run)::BIGINT AS times_taken,
    [low, high] AS span, [bust_low, waist_low, hips_low, bust_high, waist_high, hips_high] AS chart
FROM ordered JOIN garments USING (garment_id) LEFT JOIN reviews USING (style_id)
WINDOW one_run AS (PARTITION BY garment_id, band)
ORDER BY row;

-- A wear counts once for a style, however many colours show it.
CREATE TABLE evidence AS
SELECT DISTINCT ON (body_id, style_id, runs.name, needs) row, person, needs, is_purchase, body_id, runs.garment_id
FROM taken
JOIN people USING (body_id)
JOIN (SELECT DISTINCT size, name FROM labels) AS label USING (size)
LEFT JOIN merged USING (garment_id, name)
JOIN runs ON runs.garment_id = taken.garment_id AND runs.name = coalesce(main_name, label.name)
    AND height_from <= height_cm AND height_cm < height_to
WHERE needs <> 'unknown'
ORDER BY body_id, style_id, runs.name, needs, row;
