from hexspine.cli.main import main

main()
