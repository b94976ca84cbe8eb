! An internal procedure that stays a call needs the bounds of its host's arrays.
! PROCS: 2
! FLAGS: -O0
program host_bounds
  integer :: plain(4, 3), i
  plain = reshape([(i, i = 1, 12)], [4, 3])
  call work(plain, 4, 3)
end program

subroutine work(plain, n, m)
  integer :: n, m, plain(n, m), spread_out(n)
  character(n) :: text
!HPF$ DISTRIBUTE spread_out(BLOCK)
  spread_out = plain(:, 2)
  text = 'abcdefgh'
  call show
  call show
  print *, sum(spread_out)
contains
  subroutine show
    print *, plain(2, 3), text
  end subroutine
end subroutine
