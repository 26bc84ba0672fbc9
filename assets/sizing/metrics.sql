-- Rows of `evaluation`: each run's figures, and with no run, those of all the runs' cases together.
-- A case with no advice counts as wrong. Calibration has a row for each tenth of confidence with 30 cases.
WITH cases AS (
    SELECT *, if(scenario = 'size', 'style', 'customer') AS split,
        printf('confidence %.1f to %.1f', floor(10 * confidence) / 10, floor(10 * confidence + 1) / 10) AS band
    FROM advice
),
figures AS (
    SELECT category, scenario, split, run, NULL AS subset, avg(is_right::INTEGER) AS accuracy,
        avg(coalesce(abs(steps_off) <= 1, false)::INTEGER) AS within_one_size,
        avg(confidence) AS confidence, count(*)::DOUBLE AS cases
    FROM cases
    GROUP BY GROUPING SETS ((category, scenario, split, run), (category, scenario, split))
    UNION ALL BY NAME
    SELECT category, scenario, split, band AS subset, avg(is_right::INTEGER) AS accuracy,
        avg(confidence) AS confidence, count(*)::DOUBLE AS cases
    FROM cases
    WHERE band IS NOT NULL
    GROUP BY category, scenario, split, band
    HAVING count(*) >= 30
)
SELECT category, 'dressform' AS method, scenario, split, metric, run, round(value, 6) AS value, subset
FROM figures UNPIVOT (value FOR metric IN (accuracy, within_one_size, confidence, cases))
ORDER BY ALL
