namespace: shop
resources: [../base]
patches: [{ path: port.yaml }]
