#!/usr/bin/env bash
# Gradescope runs this once, when it builds the image.
set -euo pipefail
root=${AUTOGRADER_ROOT:-/autograder}
python_version=${GRADER_PYTHON:-3.13}
torch_index=${TORCH_INDEX_URL-https://download.pytorch.org/whl/cpu}
umask 022 # without Landlock, student code runs as another user, who must read the libraries

if ! python3 -c 'import ctypes, ensurepip; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq python3-venv libseccomp2
fi
pip_install=(-m pip install --no-cache-dir --disable-pip-version-check)

# Students write for Colab's Python. Gradescope's own harness needs the system's left as it is.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
python3 -m venv "$scratch/venv"
"$scratch/venv/bin/python" "${pip_install[@]}" py-rattler==0.30.2
RATTLER_CACHE_DIR=$scratch/cache "$scratch/venv/bin/python" -I \
  "$root/source/install_python.py" "$python_version" "$root/python"
chmod -R a+rX "$root/python"

"$root/python/bin/python" -m venv "$root/venv"
install=("$root/venv/bin/python" "${pip_install[@]}")
torch=$(grep '^torch==' "$root/source/requirements.txt" || true)
if [[ $torch && $torch_index ]]; then # the usual build brings several GB of CUDA
  "${install[@]}" --no-deps --index-url "$torch_index" "$torch"
fi
"${install[@]}" --requirement "$root/source/requirements.txt"

# Each submission gets a fresh container, which would compile all of this again.
"$root/venv/bin/python" -m compileall -q "$root/source"

# If student code cannot be confined, let the build fail now, and no submission later.
bash "$root/source/run_autograder" --prove
