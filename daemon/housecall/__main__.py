from housecall.cli.main import main

main()
