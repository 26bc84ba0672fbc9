-- How a body is compared with one row of served_sizes. `her` has the columns of size_profiles.
-- The pipeline's own evaluation and coverage use these macros too.

CREATE MACRO dressform_build(sizes, her) AS
    sizes['per_bust'] * her['bust_cm'] + sizes['per_waist'] * her['waist_cm'] + sizes['per_hips'] * her['hips_cm']
    + sizes['per_height'] * her['height_cm'];
COMMENT ON MACRO dressform_build IS 'Internal: a body''s overall size in cm, with her measurements weighed as one garment''s shop does.';

CREATE MACRO dressform_room(sizes, her) AS least(
    sizes['bust_to'] - her['bust_cm'], sizes['waist_to'] - her['waist_cm'], sizes['hips_to'] - her['hips_cm'],
    sizes['build_to'] - dressform_build(sizes, her)
);
COMMENT ON MACRO dressform_room IS 'Internal: the cm that a body can gain before one size is too small somewhere.';

CREATE MACRO dressform_excess(sizes, her) AS greatest(
    her['bust_cm'] - sizes['bust_from'], her['waist_cm'] - sizes['waist_from'], her['hips_cm'] - sizes['hips_from'],
    dressform_build(sizes, her) - sizes['build_from']
);
COMMENT ON MACRO dressform_excess IS 'Internal: the cm by which a body is too large for the size below this one.';

CREATE MACRO dressform_is_her_size(sizes, her) AS
    sizes['height_from'] <= her['height_cm'] AND her['height_cm'] < sizes['height_to']
    AND dressform_room(sizes, her) >= 0 AND dressform_excess(sizes, her) > 0;
COMMENT ON MACRO dressform_is_her_size IS
    'Internal: whether a row of served_sizes is the first of its garment that holds all of a body''s measurements.';

-- The size that she needs has a logistic distribution. 1.814 is the slope of one with a unit standard deviation.
CREATE MACRO dressform_chance_beyond(distance_cm, sizes, her) AS 1 / (1 + exp(1.814 * least(distance_cm, 100) / sqrt(
    sizes['noise_cm'] ** 2 + her['variance_left'] * (sizes['personal_cm'] ** 2 + sizes['doubt'] * her['variance'])
)));
COMMENT ON MACRO dressform_chance_beyond IS 'Internal: the chance that she needs a size beyond an edge that is this far from her.';

CREATE MACRO dressform_chance_larger(sizes, her) AS dressform_chance_beyond(dressform_room(sizes, her), sizes, her);
COMMENT ON MACRO dressform_chance_larger IS 'Internal: the chance that she needs a larger size than this row''s.';

CREATE MACRO dressform_chance_smaller(sizes, her) AS dressform_chance_beyond(dressform_excess(sizes, her), sizes, her);
COMMENT ON MACRO dressform_chance_smaller IS 'Internal: the chance that she needs a smaller size than this row''s.';

CREATE MACRO dressform_confidence(chance_smaller, chance_larger, reliability) AS
    CASE WHEN reliability IS NOT NULL THEN least(reliability * (1 - chance_smaller - chance_larger), 0.99) END;
COMMENT ON MACRO dressform_confidence IS 'Internal: the chance that a size is hers.';
