FROM node:24-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm pack && tar -xzf sortroom-*.tgz && npm prune --omit=dev --ignore-scripts

FROM node:24-slim
WORKDIR /app
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/package ./
RUN ln -s /app/bin/sortroom.js /usr/local/bin/sortroom && install -d -o node -g node -m 700 /data
USER node
ENV SORTROOM_DATA=/data
# In here, localhost is the container itself.
ENV OLLAMA_BASE_URL=http://host.docker.internal:11434/v1
VOLUME /data
EXPOSE 3000
HEALTHCHECK --start-period=60s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:3000/api/live').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["sortroom"]
CMD ["start", "--host", "0.0.0.0"]
