#!/usr/bin/env bash
# A wheel, and an install from a git URL, each run the main job outside the checkout with no extras.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
python=$root/.venv/bin/python
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset PYTHONPATH
cd "$scratch"

# A repository of its own, so that changes not yet committed are checked too.
git init --quiet source
cp -R "$root"/{.gitignore,LICENSE,README.md,pyproject.toml,sciwidgets} source
git -C source add --all
git -C source -c user.name=sciwidgets -c user.email=none@example.invalid commit --quiet --message check

"$python" -m pip wheel --quiet --no-deps --wheel-dir wheel ./source
"$python" -m venv env
for requirement in wheel/*.whl "git+file://$scratch/source"; do
  env/bin/python -m pip install --quiet "$requirement"
  folder=$(mktemp -d "$scratch/job.XXXX")
  cp "$root/scripts/main_job.ipy" "$folder"
  (cd "$folder" && ../env/bin/ipython --HistoryManager.enabled=False main_job.ipy && ../env/bin/sciwidgets status)
  env/bin/python -m pip uninstall --quiet --yes sciwidgets-jupyter
done
