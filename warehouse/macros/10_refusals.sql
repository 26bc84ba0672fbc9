-- Why a call is refused, as one line; NULL when nothing is wrong.
-- No macro uses a lambda or if(): DuckDB 1.x cannot read either from a file that 2.0 wrote.
-- A column that shares its name with any calling macro's parameter, such as category, must be qualified.

CREATE MACRO dressform_implausible(measure, cm, low, high) AS CASE
    WHEN cm NOT BETWEEN low AND high THEN
        printf('%s of %g cm is not between %d and %d cm.', measure, cm::DOUBLE, low, high)
        || CASE WHEN cm * 2.54 BETWEEN low AND high THEN ' If that is in inches, multiply it by 2.54.' ELSE '' END
END;
COMMENT ON MACRO dressform_implausible IS 'Internal: why one measurement is refused, or NULL.';

CREATE MACRO dressform_bad_body(height, bust, waist, hips) AS coalesce(
    CASE WHEN height IS NULL THEN 'height is missing. Give it in cm.' END,
    dressform_implausible('height', height, 120, 220),
    dressform_implausible('bust', bust, 60, 200),
    dressform_implausible('waist', waist, 45, 200),
    dressform_implausible('hips', hips, 60, 210)
);
COMMENT ON MACRO dressform_bad_body IS 'Internal: why a body''s measurements are refused, or NULL. A girth may be missing.';

CREATE MACRO dressform_bad_category(wanted) AS (
    SELECT CASE WHEN NOT list_contains(known.names, coalesce(wanted, '')) THEN
        printf('Unknown category ''%s''. Choose from %s.', coalesce(wanted, 'NULL'), array_to_string(known.names, ', '))
    END
    FROM (SELECT list(kind.category ORDER BY position) AS names FROM dressform_categories AS kind) AS known
);
COMMENT ON MACRO dressform_bad_category IS 'Internal: why a category is refused, or NULL.';

CREATE MACRO dressform_bad_source(shop) AS (
    SELECT printf('Unknown source ''%s''. Choose from %s.', shop::VARCHAR, string_agg(known.source, ', ' ORDER BY known.source))
    FROM dressform_sources AS known
    HAVING shop IS NOT NULL AND NOT bool_or(known.source = shop::VARCHAR)
);
COMMENT ON MACRO dressform_bad_source IS 'Internal: why a source''s name is refused, or NULL.';

CREATE MACRO dressform_bad_request(wanted, shop, betas) AS coalesce(
    dressform_bad_category(wanted),
    CASE
        WHEN len(betas::DOUBLE[]) <> 10 OR list_count(betas::DOUBLE[]) <> 10
            OR list_min(betas::DOUBLE[]) < -20 OR list_max(betas::DOUBLE[]) > 20
        THEN 'betas must be ten numbers between -20 and 20, as in bodies.betas.'
    END,
    dressform_bad_source(shop),
    (
        SELECT printf('There are no garments in the category ''%s''. ', wanted) || coalesce(
            'This warehouse has: ' || string_agg(model.category, ', ' ORDER BY model.category) || '.',
            'Add a source with garments to dressform.toml.'
        )
        FROM dressform_served_models AS model
        HAVING count(*) FILTER (WHERE model.category = wanted) = 0
    )
);
COMMENT ON MACRO dressform_bad_request IS 'Internal: why a category, a source or betas are refused, or NULL.';

CREATE MACRO dressform_no_model(wanted) AS (
    SELECT max(model.note) FROM dressform_served_models AS model WHERE model.category = wanted AND model.status = 'untrained'
);
COMMENT ON MACRO dressform_no_model IS 'Internal: what a category lacks to have a model, or NULL.';

-- A table macro adds this to its rows with UNION ALL. Anywhere else in the query, the optimiser would
-- drop it along with a scan that it knows to be empty, and a bad call would quietly return nothing.
-- A caller's filter on a column that is NULL here drops it too, so macros fill such columns from `refused`.
CREATE MACRO dressform_refuse(reason) AS TABLE
    SELECT CASE WHEN message IS NULL THEN 1 ELSE error(message) END AS refused
    FROM (SELECT reason AS message)
    WHERE CASE WHEN message IS NULL THEN false ELSE error(message) END;
COMMENT ON MACRO TABLE dressform_refuse IS 'Internal: no rows if the reason is NULL, and else an error that gives it.';
