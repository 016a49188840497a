FROM node:22-bookworm-slim AS base
WORKDIR /app

FROM base AS helm
ARG TARGETARCH
ADD https://get.helm.sh/helm-v3.19.0-linux-${TARGETARCH}.tar.gz helm.tar.gz
# The release's checksums for amd64 and arm64.
RUN sha256sum helm.tar.gz | grep \
      -e a7f81ce08007091b86d8bd696eb4d86b8d0f2e1b9f6c714be62f82f96a594496 \
      -e 440cf7add0aee27ebc93fada965523c1dc2e0ab340d4348da2215737fc0d76ad \
    && tar -xzf helm.tar.gz --no-same-owner --strip-components=1 linux-${TARGETARCH}/helm

FROM base AS build
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts && rm -r src scripts tsconfig.json

FROM base
ENV NODE_ENV=production \
    HOST=0.0.0.0 \
    PORT=3000 \
    HELM_BIN=/usr/local/bin/helm \
    HELMPROOF_CACHE=/var/cache/helmproof
# tini reaps the helm processes of an analysis that was stopped.
RUN apt-get update && apt-get install --yes --no-install-recommends tini && rm -r /var/lib/apt/lists
RUN install -d -o node -g node /var/cache/helmproof
COPY --from=helm /app/helm /usr/local/bin/helm
COPY --from=build /app ./
# The image's `node` user, as a number, so that Kubernetes can tell that it is not root.
USER 1000:1000
EXPOSE 3000
HEALTHCHECK --interval=15s --timeout=5s --start-period=30s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/healthz`).then((answer) => process.exit(answer.ok ? 0 : 1))"]
ENTRYPOINT ["tini", "--", "node", "bin/helmproof.js"]
CMD ["serve"]
