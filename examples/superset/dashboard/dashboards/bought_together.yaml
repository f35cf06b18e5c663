dashboard_title: Bought together
slug: bought-together
published: true
position:
  DASHBOARD_VERSION_KEY: v2
  HEADER_ID: {id: HEADER_ID, type: HEADER, meta: {text: Bought together}}
  ROOT_ID: {id: ROOT_ID, type: ROOT, children: [GRID_ID]}
  GRID_ID: {id: GRID_ID, type: GRID, parents: [ROOT_ID], children: [ROW-pairs, ROW-trend]}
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
    meta: {chartId: 1, uuid: c8eed900-e517-4dcd-b8ce-a651754627d5, width: 12, height: 52}
  ROW-trend:
    id: ROW-trend
    type: ROW
    parents: [ROOT_ID, GRID_ID]
    children: [CHART-trend]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-trend:
    id: CHART-trend
    type: CHART
    parents: [ROOT_ID, GRID_ID, ROW-trend]
    children: []
    meta: {chartId: 2, uuid: 96016349-324c-4767-a7c0-84727dd91a4d, width: 12, height: 52}
metadata:
  color_scheme: supersetColors
  cross_filters_enabled: false
  native_filter_configuration:
    - id: NATIVE_FILTER-item
      name: Item
      type: NATIVE_FILTER
      filterType: filter_select
      targets:
        - datasetUuid: b8753939-ca16-401b-8576-891dc5a3f282
          column: {name: item_label}
      controlValues: {multiSelect: true, searchAllOptions: true, enableEmptyFilter: false}
      defaultDataMask: {extraFormData: {}, filterState: {}, ownState: {}}
      cascadeParentIds: []
      scope: {rootPath: [ROOT_ID], excluded: []}
    - id: NATIVE_FILTER-partner
      name: Partner
      type: NATIVE_FILTER
      filterType: filter_select
      targets:
        - datasetUuid: b8753939-ca16-401b-8576-891dc5a3f282
          column: {name: partner_label}
      controlValues: {multiSelect: true, searchAllOptions: true, enableEmptyFilter: false}
      defaultDataMask: {extraFormData: {}, filterState: {}, ownState: {}}
      cascadeParentIds: [NATIVE_FILTER-item]
      scope: {rootPath: [ROOT_ID], excluded: []}
uuid: 22d1d1ee-dad6-44f3-abdc-8c66985d64a5
version: 1.0.0
