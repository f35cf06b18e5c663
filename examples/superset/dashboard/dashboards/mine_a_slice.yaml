dashboard_title: Mine a slice
slug: mine-a-slice
published: true
position:
  DASHBOARD_VERSION_KEY: v2
  HEADER_ID: {id: HEADER_ID, type: HEADER, meta: {text: Mine a slice}}
  ROOT_ID: {id: ROOT_ID, type: ROOT, children: [GRID_ID]}
  GRID_ID: {id: GRID_ID, type: GRID, parents: [ROOT_ID], children: [ROW-pairs]}
  ROW-pairs:
    id: ROW-pairs
    type: ROW
    parents: [ROOT_ID, GRID_ID]
    children: [CHART-pairs]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-pairs:
    id: CHART-pairs
    type: CHART
    parents: [ROOT_ID, GRID_ID, ROW-pairs]
    children: []
    meta: {chartId: 3, uuid: 477b54f2-95f1-41d6-908d-d7cee286d3e4, width: 12, height: 80}
metadata:
  cross_filters_enabled: false
  native_filter_configuration:
    - id: NATIVE_FILTER-store
      name: Store
      type: NATIVE_FILTER
      filterType: filter_select
      targets:
        - datasetUuid: c8cd7ba0-ddde-45ca-a139-551cfc571e6a
          column: {name: store}
      # The dataset reads the chosen stores and no operator, so the selection cannot be inverted.
      controlValues: {multiSelect: true, inverseSelection: false, enableEmptyFilter: false}
      defaultDataMask: {extraFormData: {}, filterState: {}, ownState: {}}
      cascadeParentIds: []
      scope: {rootPath: [ROOT_ID], excluded: []}
    - id: NATIVE_FILTER-dates
      name: Dates
      type: NATIVE_FILTER
      filterType: filter_time
      targets: [{}]
      controlValues: {enableEmptyFilter: false}
      defaultDataMask: {extraFormData: {}, filterState: {}, ownState: {}}
      cascadeParentIds: []
      scope: {rootPath: [ROOT_ID], excluded: []}
uuid: 58ddd1c4-3b27-45e7-864c-4605405b76b6
version: 1.0.0
