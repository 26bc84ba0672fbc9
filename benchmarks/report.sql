-- Generated rows for each table that grows with a catalogue. Every piece of crawled text is the variable `text`.
SELECT setseed(0);
CREATE TEMP MACRO vector() AS [random() - 0.5 FOR i IN range(16)];
CREATE TEMP MACRO words() AS getvariable('text');
CREATE TEMP TABLE worn_categories AS SELECT unnest(['dress', 'top']) AS category;
CREATE TEMP TABLE methods AS SELECT unnest(['dressform', 'vibe']) AS method;

INSERT INTO sources VALUES ('shop', 'shop', 'serve', getvariable('synthetic'), true);
INSERT INTO crawl_runs BY NAME
SELECT 'shop' AS source, TIMESTAMPTZ '2026-01-01' + to_days(range::INT) AS started_at, started_at AS finished_at,
    if(range = 49, 'refused', 'accepted') AS status, words() AS message, getvariable('rows') AS garments
FROM range(50);
INSERT INTO garments BY NAME
SELECT 'g' || md5(range::TEXT) AS garment_id, 'shop' AS source, garment_id AS style_id, true AS active,
    if(range % 2, 'top', 'dress') AS category, words() AS name, words() AS colour, words() AS url
FROM range(getvariable('rows'));
INSERT INTO rejects BY NAME SELECT source, words() || garment_id AS reason FROM garments;
INSERT INTO bodies BY NAME
SELECT 'b' || md5(range::TEXT) AS body_id, 'Private Name' AS name, 'measurements' AS shape_from, 'spoon' AS ffit_shape,
    165 + 20 * random() AS fitted_height_cm, 80 + 30 * random() AS fitted_bust_cm,
    60 + 30 * random() AS fitted_waist_cm, 85 + 30 * random() AS fitted_hips_cm
FROM range(getvariable('rows'));
INSERT INTO population BY NAME
SELECT range AS population_id, 'spoon' AS ffit_shape, 145 + 40 * random() AS height_cm, 80 + 30 * random() AS bust_cm,
    60 + 30 * random() AS waist_cm, 85 + 30 * random() AS hips_cm
FROM range(2000);
INSERT INTO wears BY NAME SELECT body_id, garment_id FROM bodies POSITIONAL JOIN garments;
INSERT INTO body_types BY NAME SELECT category, body_id, 1 + hash(body_id) % 5 AS body_type FROM worn_categories, bodies;
INSERT INTO body_type_centres BY NAME
SELECT category, body_type, 'a type' AS type_name, count(*) AS bodies, 170 AS height_cm,
    80 + 5 * body_type AS bust_cm, 60 + 5 * body_type AS waist_cm, 85 + 5 * body_type AS hips_cm
FROM body_types GROUP BY category, body_type;
INSERT INTO labels BY NAME
SELECT category, garment_id, range AS body_type, random() < 0.3 AS suits FROM garments, range(1, 6);
INSERT INTO body_embeddings BY NAME SELECT method, category, body_id, vector() AS embedding FROM methods, body_types;
INSERT INTO garment_embeddings BY NAME SELECT method, category, garment_id, vector() AS embedding FROM methods, garments;
INSERT INTO recommendations BY NAME
SELECT category, body_id, rank, garment_id, words() AS size, true AS available
FROM body_types JOIN (
    SELECT category, garment_id, row_number() OVER (PARTITION BY category) AS rank FROM garments QUALIFY rank <= 10
) USING (category);
INSERT INTO explanations BY NAME
SELECT category, body_id, words() AS attribute, range % 2 = 0 AS suitable, 1 + range // 2 AS rank
FROM body_types, range(10);
