# From the project's root, after "mvn package": docker build -f deploy/Dockerfile -t ladle .
FROM eclipse-temurin:17-jre AS unpacked
ADD target/ladle-*.tar.gz /release/
RUN mv /release/ladle-* /opt/ladle

FROM eclipse-temurin:17-jre
COPY --from=unpacked /opt/ladle /opt/ladle
ENV PATH=/opt/ladle/bin:$PATH LADLE_HOME=/var/lib/ladle
# The first start writes the class archive, which the user below could not.
RUN ladle --version \
    && groupadd --gid 10001 ladle \
    && useradd --uid 10001 --gid 10001 --no-log-init --create-home ladle \
    && install -d -o ladle -g ladle -m 0700 /var/lib/ladle
USER 10001:10001
WORKDIR /home/ladle
VOLUME /var/lib/ladle
EXPOSE 8080
HEALTHCHECK --interval=15s --timeout=5s --start-period=90s CMD ["bash", "/opt/ladle/deploy/ready.sh"]
ENTRYPOINT ["ladle"]
CMD ["serve", "--host", "0.0.0.0"]
