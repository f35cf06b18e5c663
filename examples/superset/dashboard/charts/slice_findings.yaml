slice_name: Findings of the slice
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [item_label, partner_label, count, expected, adjusted_lift, confidence, missed_baskets]
  order_by_cols: ['["rank", true]']
  row_limit: 100
  show_cell_bars: true
  color_pn: false
  column_config:
    count: {d3NumberFormat: ',d'}
    expected: {d3NumberFormat: ',.1f'}
    confidence: {d3NumberFormat: .1%}
    adjusted_lift: {d3NumberFormat: .2f}
uuid: 477b54f2-95f1-41d6-908d-d7cee286d3e4
dataset_uuid: fc018261-dec1-474b-81bc-080e539443bb
version: 1.0.0
