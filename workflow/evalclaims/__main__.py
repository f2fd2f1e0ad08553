import sys

from evalclaims.cli import main

sys.exit(main())
