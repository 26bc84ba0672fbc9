SELECT category, method, status, note, validation_auc, control_auc, validation_swap_accuracy
FROM served_models JOIN categories USING (category)
ORDER BY position
