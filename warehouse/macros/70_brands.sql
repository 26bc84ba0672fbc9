CREATE VIEW brand_sizes AS
WITH charted AS (
    SELECT coalesce(brand, source) AS brand, category, size_system, size_rank, dimension, basis,
        min(size) AS size, count(DISTINCT style_id) AS styles, median((min_cm + max_cm) / 2) AS median_cm
    FROM dressform_garment_sizes AS cell JOIN dressform_womenswear() AS garment ON garment.garment_id = cell.garment_id
    WHERE is_served AND active AND size_rank IS NOT NULL AND dimension IS NOT NULL
    GROUP BY coalesce(brand, source), category, size_system, size_rank, dimension, basis
)
SELECT * EXCLUDE (size_system), median_cm - median(median_cm) OVER (PARTITION BY category, size_system, size_rank, dimension, basis) AS difference_cm,
    size_system
FROM charted
ORDER BY category, dimension, basis, size_system, size_rank, brand;
COMMENT ON VIEW brand_sizes IS 'One row for each brand, category, size and charted dimension: how the sizes of the served sources'' brands differ.';
COMMENT ON COLUMN brand_sizes.brand IS 'The brand, or the source where it names none.';
COMMENT ON COLUMN brand_sizes.category IS 'The garment category.';
COMMENT ON COLUMN brand_sizes.size_rank IS 'The size on one scale, with M as 12.';
COMMENT ON COLUMN brand_sizes.dimension IS 'bust, waist, hips, length and so on.';
COMMENT ON COLUMN brand_sizes.basis IS 'Whether the charts measure the garment or the body.';
COMMENT ON COLUMN brand_sizes.size IS 'One of the brand''s labels for the size.';
COMMENT ON COLUMN brand_sizes.styles IS 'Active styles that chart it.';
COMMENT ON COLUMN brand_sizes.median_cm IS 'The median of those styles'' measurements (cm).';
COMMENT ON COLUMN brand_sizes.difference_cm IS 'median_cm minus that of the median brand: above zero, this brand runs large (cm).';
COMMENT ON COLUMN brand_sizes.size_system IS 'The system of the labels. Only brands of one system are compared.';
