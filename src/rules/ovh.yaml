# ovh/ovh 2.19.0. `rules.rs` says what each field means.

ovh_vrack:
  protect: destroying it terminates the service, and all private networking on it
  ordered: true
  import: {form: vrack}
  ignore: &order_arguments
    - args: [ovh_subsidiary, plan, plan_option]
      why: "Order arguments are never read back, and a difference would terminate the service."
  replaces: [ovh_subsidiary, plan, plan_option, payment_mean]
  kept_when_unset: [name, description]
  routes:
    read: ["GET /vrack/{id}"]
    create: &order [GET /me, GET /me/payment/method, POST /order/cart, "POST /order/cart/*", "GET /order/cart/*",
      "GET /me/order/*", "POST /me/order/*"]
    update: ["PUT /vrack/{id}"]
    delete: ["GET /me/notification/email/history", "GET /me/notification/email/history/*", "POST /vrack/{id}/terminate",
      "POST /vrack/{id}/confirmTermination"]
    lookup: ["GET /vrack/{service_name}"]

ovh_vrack_cloudproject:
  protect: detaching the project cuts its private networking
  import: {id: "{service_name}/{project_id}"}
  replaces: [service_name, project_id]
  routes:
    read: ["GET /vrack/{service_name}/cloudProject/{project_id}"]
    create: ["POST /vrack/{service_name}/cloudProject", "GET /vrack/{service_name}/task/*"]
    delete: ["DELETE /vrack/{service_name}/cloudProject/{project_id}", "GET /vrack/{service_name}/task/*"]
