-- The attributes that some garment of a served source has. Any other would explain nothing that she can buy.
FROM directions
SEMI JOIN (
    SELECT category, attribute FROM garment_attributes JOIN garments USING (garment_id) JOIN sources USING (source)
    WHERE role = 'serve'
) USING (category, attribute)
