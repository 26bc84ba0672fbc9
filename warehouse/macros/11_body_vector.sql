-- A body's vector in the served model, by up to three dense layers. It mirrors models/recommender/network.py.

CREATE MACRO dressform_layer(wanted_category, layer_number, inputs) AS coalesce((
    SELECT list(
        CASE activation
            WHEN 'linear' THEN total
            WHEN 'relu' THEN greatest(total, 0)
            WHEN 'unit' THEN total / greatest(sqrt(squares), 1e-12)
            WHEN 'softmax' THEN exponential / block_sum
        END ORDER BY unit
    )
    FROM (
        SELECT *, sum(total * total) OVER (PARTITION BY block) AS squares, sum(exponential) OVER (PARTITION BY block) AS block_sum
        FROM (
            SELECT *, exp(total - max(total) OVER (PARTITION BY block)) AS exponential
            FROM (
                SELECT unit, block, activation, bias + list_dot_product(weights, list_resize(inputs, len(weights), 0)) AS total
                FROM dressform_served_layers AS units
                WHERE units.category = wanted_category AND units.layer = layer_number
            )
        )
    )
), inputs);
COMMENT ON MACRO dressform_layer IS 'Internal: applies one layer of a category''s served network to a list of inputs. If the network has no such layer, the inputs are returned.';

CREATE MACRO dressform_cup_excess(bust, cup_inches) AS coalesce(cup_inches - 3 - (bust - 92) / 10, 0);
COMMENT ON MACRO dressform_cup_excess IS 'Internal: by how many cups hers is larger than is usual at her bust; 0 if it is unknown.';

CREATE MACRO dressform_body(height, bust, waist, hips, wanted_category, betas, cup_inches := NULL) AS TABLE
WITH body AS MATERIALIZED (SELECT [height, bust, waist, hips]::DOUBLE[] AS stated, betas::DOUBLE[] AS fitted, cup_inches::DOUBLE AS cup),
given AS (
    SELECT low_cm, high_cm, note, stated || [stated[2] - stated[3], stated[4] - stated[3]] AS cm
    FROM dressform_served_models AS model, body
    WHERE model.category = wanted_category AND model.status <> 'untrained'
        AND dressform_bad_body(stated[1], stated[2], stated[3], stated[4]) IS NULL
),
clipped AS (
    SELECT i, cm[i] AS measured, low_cm[i] AS low, high_cm[i] AS high,
        least(greatest(measured, low), high) AS clipped_cm,
        ['height', 'bust', 'waist', 'hips', 'bust less waist', 'hips less waist'][i] AS measure,
        note
    FROM given, range(1, 7) AS positions (i)
),
features AS (
    SELECT
        list(clipped_cm ORDER BY i)[1:4] || (
            SELECT list(coalesce(fitted[coefficient] - list_dot_product(weights, stated || [1]), 0) ORDER BY coefficient)
            FROM dressform_typical_shape, body
            WHERE list_count(stated) = 4
        ) || (SELECT [least(greatest(stated[1], 140), 195), dressform_cup_excess(stated[2], cup)] FROM body) AS activations,
        nullif(concat_ws(
            ' ',
            max(note),
            'This body is far from those that the model learned from (' || string_agg(
                printf('%s %.0f cm, against %.0f to %.0f', measure, measured, low, high), '; ' ORDER BY i
            ) FILTER (WHERE abs(measured - clipped_cm) > CASE i WHEN 1 THEN 20 ELSE 10 END)
            || '), so the ranking and sizes are less certain.'
        ), '') AS warning
    FROM clipped
    HAVING count(*) > 0
),
first_layer AS (SELECT dressform_layer(wanted_category, 1, features.activations) AS activations, warning FROM features),
second_layer AS (SELECT dressform_layer(wanted_category, 2, first_layer.activations) AS activations, warning FROM first_layer)
SELECT dressform_layer(wanted_category, 3, second_layer.activations)::FLOAT[] AS embedding, warning FROM second_layer;
COMMENT ON MACRO TABLE dressform_body IS 'Internal: a body''s vector in the served model, after clipping her measurements to the range seen in training, and a warning if they are far outside it. No row if the category has no model.';
