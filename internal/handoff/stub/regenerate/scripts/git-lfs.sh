git init -q .
git lfs install --local
cp .git/hooks/post-checkout .git/hooks/post-commit .git/hooks/post-merge .git/hooks/pre-push "$OUT"
