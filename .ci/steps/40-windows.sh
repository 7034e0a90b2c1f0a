for project in windows windows-agents wine; do bash scripts/wine/test.sh $project; done
