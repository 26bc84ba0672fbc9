-- A body's vector in the served model. models/recommender/network.py is the same network, and says why.

CREATE MACRO dressform_layer(wanted, number, inputs) AS coalesce((
    SELECT list(
        CASE activation
            WHEN 'relu' THEN greatest(total, 0)
            WHEN 'unit' THEN total / greatest(sqrt(squares), 1e-12)
            WHEN 'softmax' THEN raised / all_raised
        END ORDER BY unit
    )
    FROM (
        SELECT *, sum(total * total) OVER () AS squares, sum(raised) OVER (PARTITION BY block) AS all_raised
        FROM (
            SELECT *, exp(total - max(total) OVER (PARTITION BY block)) AS raised
            FROM (
                SELECT unit, block, activation, bias + list_dot_product(weights, list_resize(inputs, len(weights), 0)) AS total
                FROM dressform_served_layers AS units
                WHERE units.category = wanted AND units.layer = number
            )
        )
    )
), inputs);
COMMENT ON MACRO dressform_layer IS 'Internal: one layer of the served network. A layer that it lacks changes nothing.';

CREATE MACRO dressform_body(height, bust, waist, hips, wanted, shape) AS TABLE
WITH given AS (
    SELECT low_cm, high_cm, note, [height, bust, waist, hips, bust - waist, hips - waist]::DOUBLE[] AS cm
    FROM dressform_served_models AS model
    WHERE model.category = wanted AND model.status <> 'untrained'
        AND dressform_bad_body(height, bust, waist, hips) IS NULL
),
clipped AS (
    SELECT place, cm[place] AS own, low_cm[place] AS low, high_cm[place] AS high,
        least(greatest(own, low), high) AS inside,
        ['height', 'bust', 'waist', 'hips', 'bust less waist', 'hips less waist'][place] AS measure,
        note
    FROM given, range(1, 7) AS places (place)
),
seen AS (
    SELECT
        list(inside ORDER BY place)[1:4] || (
            SELECT list(
                coalesce((shape::DOUBLE[])[coefficient]
                    - weights[1] * height - weights[2] * bust - weights[3] * waist - weights[4] * hips - weights[5], 0)
                ORDER BY coefficient
            )
            FROM dressform_typical_shape
        ) AS numbers,
        nullif(concat_ws(
            ' ',
            max(note),
            'This body is far from those that the model learned from (' || string_agg(
                printf('%s %.0f cm, against %.0f to %.0f', measure, own, low, high), '; ' ORDER BY place
            ) FILTER (WHERE abs(own - inside) > CASE place WHEN 1 THEN 20 ELSE 10 END)
            || '), so the ranking and sizes are less certain.'
        ), '') AS warning
    FROM clipped
    HAVING count(*) > 0
),
first_layer AS (SELECT dressform_layer(wanted, 1, seen.numbers) AS numbers, warning FROM seen),
second_layer AS (SELECT dressform_layer(wanted, 2, first_layer.numbers) AS numbers, warning FROM first_layer)
SELECT dressform_layer(wanted, 3, second_layer.numbers)::FLOAT[] AS embedding, warning FROM second_layer;
COMMENT ON MACRO TABLE dressform_body IS 'Internal: a body''s vector in the served model, and any warning for her.';
