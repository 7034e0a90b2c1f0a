bash scripts/test-on-fuse.sh
