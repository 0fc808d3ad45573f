# For grading on macOS and Windows: see docs/routes/docker.md.
FROM python:3.14-slim
ARG TORCH_INDEX_URL=https://download.pytorch.org/whl/cpu
RUN apt-get update -qq && apt-get install -y -qq libseccomp2
RUN pip install --no-cache-dir --no-deps ${TORCH_INDEX_URL:+--index-url $TORCH_INDEX_URL} torch==2.13.0
# Docker's kernel may lack Landlock. Then file modes keep the secrets, so all lie where only root can go.
COPY . /root/bellmark
RUN pip install --no-cache-dir "/root/bellmark[nbgrader,otter]" \
 && cd "$(python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')" \
 && chmod 700 /root solutions reference_impl
WORKDIR /root/course
