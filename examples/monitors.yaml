# For `mcp-lookout sync`. These watch the example server that `npm start` runs.
monitors:
  - key: weather
    name: Weather
    tags: [prod]
    endpoint: http://127.0.0.1:8788/mcp
    intervalSeconds: 120
    public: true
    webhooks:
      - url: http://127.0.0.1:8789
        minImpact: risky

  - key: weather-signed-in
    endpoint: http://127.0.0.1:8788/mcp
    headers:
      Authorization: Bearer ${WEATHER_TOKEN}
    ignore:
      - kind: price-lowered
