environments virtualenv -q --no-seed
