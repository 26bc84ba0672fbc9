-- The sizes taken in a share of the styles, with a tenth of the customers, and of the others' purchases, held out.
SELECT taken.body_id, garment_id, size, needs, is_purchase, 'calibration' AS scenario,
    is_purchase AND least(md5_number_lower(body_id || 'calibration') % 10, md5_number_lower(body_id || style_id) % 10) = 0 AS is_held_out
FROM taken JOIN garments USING (garment_id)
WHERE md5_number_lower(style_id) % 1000 < 1000 * $share
ORDER BY ALL
