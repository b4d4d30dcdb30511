# NOT RUN: this file has not been built or tested. Build it from the root of the repository.
FROM node:24-slim AS build
WORKDIR /source
COPY . .
RUN npm run setup && node apps/cli/build.js

FROM node:24-slim
# The command line is one bundle, with no dependencies. Add here what your stdio servers need.
COPY --from=build /source/apps/cli/dist /opt/mcpmoor
RUN ln -s /opt/mcpmoor/mcpmoor.js /usr/local/bin/mcpmoor \
  && install -d -o node -g node /var/log/mcpmoor
USER node
WORKDIR /home/node
ENV MCPMOOR_KEYCHAIN=off
EXPOSE 8808
HEALTHCHECK --interval=10s --timeout=3s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:8808/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["mcpmoor"]
CMD ["serve", "--http", "0.0.0.0:8808"]
