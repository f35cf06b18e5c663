slice_name: Confidence over time, first five findings
viz_type: echarts_timeseries_line
params:
  viz_type: echarts_timeseries_line
  x_axis: period
  time_grain_sqla: null
  metrics: [confidence]
  groupby: [rule]
  limit: 5
  timeseries_limit_metric: best_place
  order_desc: false
  row_limit: 50000
  truncate_metric: true
  show_empty_columns: true
  show_legend: true
  legendType: plain
  legendOrientation: right
  legendMargin: 480
  markerEnabled: true
  rich_tooltip: true
  showTooltipTotal: false
  showTooltipPercentage: false
  x_axis_time_format: '%Y-%m-%d'
  y_axis_format: .0%
uuid: 96016349-324c-4767-a7c0-84727dd91a4d
dataset_uuid: 886a976e-a263-4a6c-a3b1-f7f65f995ef7
version: 1.0.0
