# A project that one stack orders, and that the next one works in.
version: 1
name: acme
accounts:
  billing: {cloud: ovh, subsidiary: FR, project: 1a1a1a1a1a1a4a1a1a1a1a1a1a1a1a1a, regions: []}
  shop: {cloud: ovh, subsidiary: FR, project: {ref: projects.shop.project_id}, regions: [GRA11]}
stacks:
  projects:
    accounts: [billing]
    preflight: false
    projects:
      shop: {order: true}
  shop:
    accounts: [shop]
    needs: [projects]
    preflight: false
    project_users:
      deploy: {roles: [compute_operator]}
