-- Her own experience of a garment outranks the model. Where she took it twice, a misfit outranks a fit.
SELECT body_id, garment_id, first(shift_cm ORDER BY needs = 'this', abs(shift_cm)) AS shift_cm
FROM evidence
WHERE needs IN ('this', 'larger', 'smaller')
GROUP BY body_id, garment_id
HAVING abs(first(shift_cm ORDER BY needs = 'this', abs(shift_cm))) BETWEEN 0.001 AND 40
ORDER BY body_id, garment_id
