environments python3 -m venv --without-pip
