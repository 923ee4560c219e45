version: 1
name: acme

accounts:
  billing:
    cloud: ovh
    subsidiary: FR
    project: 1a1a1a1a1a1a4a1a1a1a1a1a1a1a1a1a
    regions: []
  shop:
    cloud: ovh
    subsidiary: FR
    project: {ref: resources.shop.project_id}
    regions: [GRA11]

stacks:
  projects:
    accounts: [billing]
    resources:
      shop:
        type: ovh_cloud_project
        order: true
        args: {ovh_subsidiary: FR, description: shop}
        blocks:
          plan: {duration: P1M, plan_code: project.2018, pricing_mode: default}
  shop:
    accounts: [shop]
    needs: [projects]
    volumes:
      data: {size: 10}
    buckets:
      assets: {name: acme-shop-assets}
