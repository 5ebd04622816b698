// Starts Swagger UI. Its validator is off, as that would send this service's address elsewhere.

SwaggerUIBundle({ url: "/openapi.json", dom_id: "#docs", deepLinking: true, validatorUrl: null });
