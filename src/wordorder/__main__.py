from wordorder.cli.main import main

main()
