-- The size system of each garment's bare numbers, such as 8 or 40. docs/sizes.md gives the rules.
-- `readings` has each bare label's position in every system that has such a number.
-- Scores are natural logs of likelihoods, and positions are UK sizes.
WITH uses AS (
    SELECT garment_id, size, true AS is_listed FROM listed
    UNION
    SELECT garment_id, size, false FROM taken
),
-- A garment is judged by the sizes that it lists, or else by those in which it was taken.
bare AS (
    SELECT garment_id, size, low, high, has_letters
    FROM uses JOIN numbered USING (size)
    WHERE named_system IS NULL
    QUALIFY is_listed = max(is_listed) OVER (PARTITION BY garment_id)
),
patterns AS (
    SELECT garment_id, source, brand, currency, ease_cm[1] IS NULL AS is_bottom,
        count(*) AS labels, min(low) AS least, max(high) AS most, bool_and(has_letters) AS has_letters,
        bool_and(low % 2 = 0) AS is_even, bool_and(low % 2 = 1 OR low <= 0) AND most > 0 AS is_odd,
        -- One brand may number its dresses from 2, its jeans from 24 and its coats from 36.
        [source, coalesce(brand, ''), CASE WHEN least < 22 THEN 'low' WHEN least < 32 AND is_bottom THEN 'jeans' ELSE 'high' END] AS family
    FROM bare JOIN garments USING (garment_id)
    GROUP BY garment_id, source, brand, currency, ease_cm
),
possible AS (
    SELECT garment_id, family, system, avg(position) AS position
    FROM patterns JOIN bare USING (garment_id) JOIN readings USING (size)
    WHERE CASE
        WHEN system = 'waist' THEN is_bottom AND least > 22 AND (least < 32 OR NOT is_even)
        WHEN is_bottom AND least BETWEEN 23 AND 29 THEN false
        WHEN system = 'us' THEN (is_even OR is_odd AND (most > 4 OR least <= 0)) AND least <= 28
        WHEN system IN ('uk', 'au') THEN is_even AND least <= 28 AND most > 4
        WHEN system = 'jp' THEN is_odd AND most > 4
        ELSE is_even
    END
    GROUP BY garment_id, family, system, labels
    HAVING count(*) = labels
),
families AS (
    SELECT family, count(*) AS garments, mode(currency ORDER BY currency) AS currency FROM patterns GROUP BY family
),
-- Where most of a family's garments can be in no system, as with 1, 2, 3, its labels are the brand's own.
candidates AS (
    SELECT family, system, currency, count(*) / garments AS share, median(position) AS position
    FROM possible JOIN families USING (family)
    GROUP BY family, system, currency, garments
    HAVING share > 0.5
),
named AS (
    SELECT source, coalesce(brand, '') AS brand, low < 22 AS is_low, named_system AS system,
        count(*) / sum(count(*)) OVER (PARTITION BY source, coalesce(brand, ''), low < 22) AS share
    FROM uses JOIN numbered USING (size) JOIN garments USING (garment_id)
    WHERE named_system IS NOT NULL
    GROUP BY source, coalesce(brand, ''), low < 22, named_system
),
by_wearer AS (
    SELECT family, system, body_id, avg(readings.position - people.position) AS error
    FROM taken JOIN patterns USING (garment_id) JOIN readings USING (size) JOIN people USING (body_id)
    WHERE needs = 'this'
    GROUP BY ALL
),
-- A shop is about one size (2.2) from its standard, and a wearer as far again from her shop's.
wearers AS (
    SELECT family, system, -0.5 * median(error) ** 2 / (2.2 ** 2 * (1 + 1 / count(*))) AS score FROM by_wearer GROUP BY family, system
),
charts AS (
    SELECT family, system,
        -0.5 * median(readings.position - chart_position) ** 2 / if(bool_or(chart_basis = 'body'), 1.7, 3.5) ** 2 AS score
    FROM listed JOIN patterns USING (garment_id) JOIN readings USING (size)
    WHERE NOT isnan(chart_position)
    GROUP BY family, system
),
scored AS (
    SELECT candidates.family, candidates.system, wearers.score IS NOT NULL AS has_wearers,
        -- The middle of a range of sizes is usually near UK 12.
        -0.5 * least(((position - 11.5) / 4.5) ** 2, 9) + 3 * ln(candidates.share)
        + 4 * coalesce(named.share, 0)
        + if(list_contains(currencies, currency), 3, 0)
        + coalesce(wearers.score, 0) + coalesce(charts.score, 0) AS total,
        -- UK and Australian numbers are the same, so neither is a rival of the other.
        if(candidates.system = 'au', 'uk', candidates.system) AS numbering
    FROM candidates
    LEFT JOIN system_currencies USING (system)
    LEFT JOIN wearers USING (family, system)
    LEFT JOIN charts USING (family, system)
    LEFT JOIN named ON named.source = family[1] AND named.brand = family[2] AND named.system = candidates.system
        AND named.is_low = (family[3] = 'low') AND family[3] <> 'jeans'
),
rivals AS (
    SELECT *, max(total) OVER (PARTITION BY family) AS best
    FROM scored QUALIFY row_number() OVER (PARTITION BY family, numbering ORDER BY total DESC, system DESC) = 1
),
-- With wearers, a wrong choice does little harm, since their sizes then correct the scale.
inferred AS (
    SELECT family, first(system ORDER BY total DESC, system) AS system,
        bool_or(has_wearers) OR 1 / sum(exp(total - best)) >= $certainty AS is_clear,
        string_agg(system, ' or ' ORDER BY total DESC, system) FILTER (total > best - 3) AS choices
    FROM rivals
    GROUP BY family
),
stated AS (
    SELECT garment_id, garments.source, garments.brand, of_brand.system IS NOT NULL AS is_of_brand,
        coalesce(of_brand.system, of_source.system) AS setting
    FROM garments
    LEFT JOIN settings AS of_source ON of_source.source = garments.source AND of_source.brand IS NULL
    LEFT JOIN settings AS of_brand ON of_brand.source = garments.source AND lower(trim(of_brand.brand)) = lower(trim(garments.brand))
),
options AS (SELECT garment_id, list(system) AS systems FROM possible GROUP BY garment_id)
SELECT garment_id,
    CASE
        WHEN patterns.family IS NULL OR setting = 'own' THEN setting
        WHEN list_contains(options.systems, setting) AND (is_of_brand OR inferred.system IS NOT NULL) THEN setting
        WHEN list_contains(options.systems, inferred.system) THEN if(is_clear, inferred.system, NULL)
        WHEN len(options.systems) = 1 AND most > 6 AND inferred.system IS NOT NULL THEN options.systems[1]
        WHEN NOT has_letters THEN 'own'
    END AS size_system,
    if(setting = 'own' AND NOT is_of_brand, stated.source, concat_ws('/', stated.source, stated.brand, family[3])) AS scale,
    if(size_system IS NULL AND NOT has_letters, choices, NULL) AS choices
FROM stated
LEFT JOIN patterns USING (garment_id)
LEFT JOIN inferred USING (family)
LEFT JOIN options USING (garment_id)
ORDER BY garment_id
