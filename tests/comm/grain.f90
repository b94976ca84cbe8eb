! HPF_GRAIN sets how many lines of a pipeline share a message.
! On four ranks each of 32 lines takes 8 bytes over 3 borders.
! PROCS: 1 4
! FLAGS: -Werror=replicated
! ENV: HPF_STATS=1 HPF_GRAIN=32
! STDERR 4: messages=3 bytes=768 collectives
! FLAGS: -Werror=replicated
! ENV: HPF_STATS=1 HPF_GRAIN=8
! STDERR 4: messages=12 bytes=768 collectives
program grain
  implicit none
  real(8) :: a(32, 16)
  integer :: i, j
!HPF$ DISTRIBUTE a(*, BLOCK)
  forall (i = 1:32, j = 1:16) a(i, j) = mod(3 * i + j * j, 11)
  print *, sum(a)

  do j = 2, 16
    do i = 1, 32
      a(i, j) = a(i, j) - 0.5d0 * a(i, j - 1)
    end do
  end do
  print *, sum(abs(a))
end program
