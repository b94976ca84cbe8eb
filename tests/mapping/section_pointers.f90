! Pointers to planes and strided sections leave their targets distributed.
! PROCS: 1 3
! FLAGS: -O1 -Werror
program section_pointers
  implicit none
  integer, parameter :: n = 12
  integer, target :: u(0:n,n,2)
  integer, pointer :: old(:,:), new(:,:), held(:,:), line(:) => null()
  integer :: i, j, step
!HPF$ DISTRIBUTE u(BLOCK,BLOCK,*)
!HPF$ INHERIT old, new, held, line
  forall (i = 0:n, j = 1:n) u(i,j,:) = mod(i*j, 11)
  old(0:,1:) => u(:,:,1)
  new(0:,1:) => u(:,:,2)
  do step = 1, 3
!HPF$ INDEPENDENT, NEW(i)
    do j = 2, n
      do i = 1, n - 1
        new(i,j) = old(i-1,j) + old(i+1,j) - old(i,j-1)
      end do
    end do
    new(0,:) = old(n,:) + 1
    held => old; old => new; new => held
  end do
  print *, sum(old), sum(u), lbound(old), ubound(new), associated(line)
  line => old(n:1:-2,3)
  line = line + 100
  line => line(2::2)
  print *, line, size(line), associated(line)
  call rows(u(:,:,2))
  nullify (line)
  print *, sum(u), associated(line)
contains
  subroutine rows(x)
    integer, target :: x(:,:)
    integer, pointer :: row(:)
    integer :: k
!HPF$ INHERIT x
    do k = 1, size(x,1), 5
      row => x(k,:)
      call double(row)
    end do
  end subroutine

  subroutine double(v)
    integer :: v(:)
    v = 2*v
  end subroutine
end program
